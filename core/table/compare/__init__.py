"""What has changed between two runs: `columns` < `keys` < `matching` < `changes`."""
