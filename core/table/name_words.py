"""What the words in a column's name say about it, in the common languages."""

import re


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


TARGET_WORDS = word_set(
    "target label labels outcome response result results decision output prediction ziel "
    "zielvariable ergebnis entscheidung cible étiquette résultat resultat décision objetivo "
    "etiqueta resultado decisión alvo rótulo rotulo decisão decisao risultato esito uitkomst "
    "resultaat wynik decyzja sonuç sonuc karar hedef hasil keputusan targets verdict "
    "recommendation respuesta resposta salida saída decisione etiket результат решение метка цель "
    "目标 目標 标签 標籤 结果 結果 决策 目的変数 ラベル 결과 타겟 判定"
)
"""The field's own words for what is predicted."""

CLASS_WORDS = word_set(
    "class classes classification diagnosis prognosis species sentiment klasse diagnose classe "
    "clase clasificación clasificacion diagnóstico diagnostico diagnostic especie espécie espèce "
    "klasa sınıf sinif kelas klasifikasi classlabel classname classificação diagnosi diagnoza "
    "diagnosa класс диагноз 类别 類別 分类 分類 诊断 クラス 클래스 診断 진단"
)
"""They say as much, and that numbers under them are codes."""

EVENT_WORDS = word_set(
    "survived survival survive died death deceased churn churned attrition exited defaulted fraud "
    "fraudulent spam approved approval accepted admitted purchased bought buys subscribed "
    "converted clicked responded play passed winner malignant hired promoted readmitted bankrupt "
    "mortality deny denied rejected recurred relapsed churner churning retained renewed "
    "delinquent phishing malicious potability potable edible poisonous hazardous diagnosed "
    "infected cured recovered resigned terminated recommended shortlisted graduated responder "
    "isfraud isspam leaver noshow bankruptcy defaults überlebt gekündigt spielen survécu jouer "
    "sobrevivió sobrevivio aprobado compra jugar abandono sobreviveu aprovado jogar sopravvissuto "
    "lulus survives defaulter accept enrolled dropout juega joga spelen kelulusan diterima выжил "
    "отток 流失 违约 生存 合格 생존"
)
"""Things that happen to a case, which people set out to foresee."""

CONDITION_WORDS = word_set(
    "default dead left admit purchase buy pass failed failure success won win disease cancer risk "
    "cancelled canceled placed eligible paid stroke recurrence relapse severity satisfaction "
    "satisfied placement delayed turnover retention renewal conversion click claim delinquency "
    "malware fake vote participation chance probability likelihood detected presence diabetes "
    "diabetic depression leave quit selected recommend returned completed acceptance admission "
    "acceptability suitability threat intrusion failed malignancy tomorrow personality emotion "
    "cancellation priority riesgo risco approve fail fault defect defective attack anomaly "
    "disorder eligibility risiko risque rischio enfermedad doença penyakit 是否"
)
"""The same, but also found among the inputs."""

ESTIMATED_WORDS = word_set(
    "price sales salary wage tip mpg charges profit revenue strength expectancy emission aqi "
    "premium clv ltv medv saleprice pricing selling popularity happiness productivity production "
    "earnings salaries wages compensation expenses rentals preis prix precio ventas preço preco "
    "prezzo salario salário fiyat harga prices rent yield demand consumption emissions marks "
    "miete gehalt umsatz loyer salaire ventes alquiler sueldo aluguel vendas prijs cena maaş maas "
    "gaji цена 价格 销量 価格 가격 房价 售价 工资"
)
"""The quantities that people most often estimate."""

VERDICT_WORDS = word_set(
    "quality score rating grade value performance status type category cost income amount "
    "calories gpa efficiency close actual remaining stage group tier segment range qualität "
    "qualité calidad categoría categoria tipo level condition total final overall kategori "
    "kategorie estado durum 等级"
)
"""As often an input as the outcome."""

OUTCOME_LABELS = EVENT_WORDS | word_set(
    "positive negative benign bad abnormal healthy sick pass fail success failure win lose"
)
"""Labels that are verdicts, whatever their column is called."""

BACKGROUND_WORDS = word_set(
    "sex gender age race ethnicity marital married education year month day weekday hour time "
    "date region country state city zip latitude longitude id name freq frequency fold split lag "
    "prev prior initial historical competitor geschlecht alter jahr sexe âge année sexo género "
    "genero edad año idade ano sesso età male female season location previous past last cinsiyet "
    "yaş umur usia kelamin wiek płeć пол возраст 性别 年龄 性別 年齢 성별 나이"
)
"""Who, when and where: known before any outcome is."""

TRAIT_WORDS = word_set(
    "distance size area colour color brand model make manufacturer height width length bmi "
    "humidity pressure speed occupation job children dependents owner volume experience tenure "
    "hours days years months rooms bedrooms bathrooms method mode source department title tags "
    "description comments language weather fuel engine transmission history number num no per"
)
"""What describes a case, and is seldom what people want to know about it."""

CODE_WORDS = word_set("label category type code id cluster group digit")
"""Numbers that repeat under such a name stand for classes, however many they are."""

CODED_WORDS = CODE_WORDS | word_set(
    "class kind region race ethnicity colour color status department occupation job brand city "
    "country state branch store season marital"
)
"""Small whole numbers under such a name may well stand for categories."""

ID_WORDS = word_set("id code no nr number key zip zipcode postcode plz phone 号 码")
"""Digits under such a name are no measurement."""

AMOUNT_WORDS = ESTIMATED_WORDS | word_set(
    "cost amount income total count weight height length age temperature hours minutes days years "
    "number num score rating"
)
"""Numbers under such a name are a quantity, however few they are."""

OUTCOME_WORDS = TARGET_WORDS.union(
    CLASS_WORDS, EVENT_WORDS, CONDITION_WORDS, ESTIMATED_WORDS, VERDICT_WORDS
)

# Chinese, Japanese and Korean put no spaces between words, so the known ones are picked out.
_UNSPACED = "|".join(sorted(word for word in OUTCOME_WORDS | BACKGROUND_WORDS if word >= "\u3040"))
_WORD = re.compile(rf"[^\W\d_\u3040-\ud7ff]+|\d+|{_UNSPACED}|[\u3040-\ud7ff]")
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")


def words_in(name: str) -> list[str]:
    """The words and numbers of a name, in lower case.

    >>> words_in("isFraud_2024"), words_in("检查结果")
    (['is', 'fraud', '2024'], ['检', '查', '结果'])
    """
    return _WORD.findall(_HUMP.sub(" ", name).lower())
