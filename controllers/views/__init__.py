"""Pure functions from records to HTML, SVG or a Plotly figure."""
