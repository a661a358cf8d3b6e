"""The snapshot, its geometry and the tab that captures it."""
