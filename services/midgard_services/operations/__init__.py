"""What operators do to a world from outside: audits, disputes, backups and orders."""
