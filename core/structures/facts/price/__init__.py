"""The price that a buyer pays, among all the amounts on a page."""
