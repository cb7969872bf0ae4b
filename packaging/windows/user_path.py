"""Puts a folder on the user's PATH, or takes it off: `user_path.py add|remove FOLDER`.

The installer's own strings end at 1,024 characters, so it would cut a long PATH short.
"""

import sys


def changed(path: str, folder: str, add: bool) -> str:
    r"""All the other entries stay exactly as they were.

    >>> changed(r"%HOME%\bin;;C:\TOOL", r"c:\tool", add=False), changed("", "a", add=True)
    ('%HOME%\\bin;', 'a')
    """
    others = [entry for entry in path.split(";") if path and entry.lower() != folder.lower()]
    return ";".join([*others, folder] if add else others)


if __name__ == "__main__" and sys.platform == "win32":
    import winreg

    with winreg.CreateKey(winreg.HKEY_CURRENT_USER, "Environment") as key:
        try:
            path, kind = winreg.QueryValueEx(key, "Path")
        except FileNotFoundError:
            path, kind = "", winreg.REG_EXPAND_SZ
        winreg.SetValueEx(key, "Path", 0, kind, changed(path, sys.argv[2], sys.argv[1] == "add"))
