"""How a runnable export reads a cell's text: written once, and translated into each language.

An export reads the forms that training saw, and their natural extension. Other text with a digit
may mean something to the app, so it gets no prediction. Text without a digit is blank.
"""
