"""Other tools' files: irace's, logs of runs, spreadsheets and tables of references."""
