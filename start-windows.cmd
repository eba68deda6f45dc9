@echo off
rem Double-click to play from this folder. It finds a Python, and run.py does the rest.
setlocal DisableDelayedExpansion
title Chatkeep console
pushd "%~dp0"
if not exist run.py goto unextracted

rem Each is tried, since Windows has a python.exe that only points to its Store.
set "python="
call :try py -3
call :try python
call :try python3
if not defined python goto no_python

call %python% run.py run --dashboard %*
set "code=%errorlevel%"
if "%code%"=="0" exit /b 0
echo.
echo Chatkeep stopped with error %code%. The lines above say why.
pause
exit /b %code%

:try
if defined python exit /b
call %* -c "import sys; sys.exit(sys.version_info < (3, 8))" >nul 2>nul
if "%errorlevel%"=="0" set "python=%*"
exit /b

:no_python
echo Chatkeep needs Python, and none was found on this PC.
echo Install Python 3.13 from python.org with the "Windows installer (64-bit)".
echo Then double-click this file again.
pause
exit /b 1

:unextracted
echo Chatkeep cannot start from inside the zip, or without the rest of its folder.
echo Right-click the zip and choose "Extract All". Then double-click this file in the new folder.
pause
exit /b 1
