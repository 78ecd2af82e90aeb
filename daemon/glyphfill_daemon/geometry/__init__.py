from glyphfill_daemon.geometry.compiling import watch_imports

watch_imports()  # every module with compiled code imports this package first
