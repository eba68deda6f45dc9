@echo off
if not exist "%~dp0Chatkeep.cmd" goto unextracted
"%~dp0Chatkeep.cmd" overlay --dashboard %*

:unextracted
echo Chatkeep cannot start from inside the zip. Right-click the zip, and choose "Extract All".
pause
exit /b 1
