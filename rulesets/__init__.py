"""Drafts of a ruleset, their trials, and publishing them."""
