"""One `Page` for each chapter, with a method for each of its exhibits.

A notebook holds the steps of the method, and hands each result to its page. Headers, formats and captions are here.
"""
