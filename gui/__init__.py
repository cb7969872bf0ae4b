"""The Qt window. Views read the Document and send it edits."""
