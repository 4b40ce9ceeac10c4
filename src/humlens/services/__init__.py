"""Work of several steps, such as an edit with its checks, an import or an upload."""
