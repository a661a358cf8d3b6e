"""Long runs, their store, progress and cancelling."""
