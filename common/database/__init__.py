"""Preparing the database for use: connection setup, the ownership check and automatic migration."""
