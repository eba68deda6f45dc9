@echo off
rem No blocks in brackets, and no unquoted path: a folder's name may hold ) or an ampersand.
setlocal DisableDelayedExpansion
title Chatkeep console
rem build.txt is the last file in the zip.
if not exist "%~dp0program\build.txt" goto unextracted
if not exist "%~dp0program\python.exe" goto unextracted

"%~dp0program\python.exe" -I -B -X utf8 "%~dp0program\start.py" %*
set "code=%errorlevel%"
if "%code%"=="0" exit /b 0
echo.
echo Chatkeep stopped with error %code%. The lines above say why.
echo If they do not, extract the zip again, and see whether an antivirus removed a file.
pause
exit /b %code%

:unextracted
echo Chatkeep cannot start from inside the zip, or without the rest of its folder.
echo Right-click the zip, choose "Extract All", and wait until that has finished.
echo Then double-click Chatkeep in the new folder.
pause
exit /b 1
