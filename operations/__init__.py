"""Server processes, backups, webhooks and health checks."""
