"""What every analysis is shown with: tables, figures, spreadsheets and the report."""
