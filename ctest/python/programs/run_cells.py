"""Runs its arguments as the cells of a notebook, and prints each cell's outputs in a JSON list."""

import json
import sys

import nbclient
from nbformat import v4

notebook = v4.new_notebook(cells=[v4.new_code_cell(source) for source in sys.argv[1:]])
nbclient.NotebookClient(notebook, allow_errors=True).execute()
print(json.dumps([str(cell.outputs) for cell in notebook.cells]))
