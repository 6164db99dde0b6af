# Copy resplay.js next to the pages, and run: pandoc --defaults html.yaml index.md -o index.html
standalone: true
variables:
  header-includes: <script src="resplay.js"></script>
