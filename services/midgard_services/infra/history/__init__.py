"""Records as people are shown them, by the dispute tools and by the staff console."""
