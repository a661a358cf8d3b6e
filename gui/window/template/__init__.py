"""The Template panel: the editor, its explanations, pointing, recipes and repairs."""
