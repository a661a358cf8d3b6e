"""What has changed since a saved job's last run, in place of the table."""
