"""Usage: load_plugin.py PLUGIN unload|_exit. Uses the plug-in twice; PE 0 then works on a while."""

import _ctypes
import ctypes
import os
import sys
import time

for _ in range(2):
    plugin = ctypes.CDLL(sys.argv[1], os.RTLD_GLOBAL)
    pe = plugin.work()
    _ctypes.dlclose(plugin._handle)
if pe == 0:
    time.sleep(0.5)
    print("result")
elif sys.argv[2] == "_exit":
    os._exit(0)
