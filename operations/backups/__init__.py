"""Backups. A backup is a compressed SQLite database with realmwar's own tables, whatever the source database was.

It therefore covers every model without listing any, and the migrations that upgrade an installation apply to it too.
"""
