"""What a person can see of a page, from its geometry, clips, paint order and colours."""
