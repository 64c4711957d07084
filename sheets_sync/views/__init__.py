"""What the job shows, drawn on a grid that knows no file format."""
