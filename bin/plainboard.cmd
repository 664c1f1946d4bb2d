@echo off
rem The extension puts this folder on the PATH of the editor's terminals, and names the editor's own Node.
setlocal
set ELECTRON_RUN_AS_NODE=1
if not defined PLAINBOARD_NODE set PLAINBOARD_NODE=node
"%PLAINBOARD_NODE%" "%~dp0..\dist\cli.js" %*
