"""One module or folder for each poker room."""
