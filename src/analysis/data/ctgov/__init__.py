"""ClinicalTrials.gov: its records from the API or from downloads, and the folder that keeps them by date."""
