"""The tactical and strategic battle models, plans, odds and reports."""
