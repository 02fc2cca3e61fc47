"""Descriptions of the table and of the fitted model, which validate nothing."""
