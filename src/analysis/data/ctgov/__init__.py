"""ClinicalTrials.gov: its records from the API or from downloads, and the folder that keeps them by date."""

from analysis.data.ctgov.files import read, recognises
from analysis.data.ctgov.records import Studies

__all__ = ["Studies", "read", "recognises"]
