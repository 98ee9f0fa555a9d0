"""The Insights page. Its charts are imported when it is first opened, since pyqtgraph is slow to load."""
