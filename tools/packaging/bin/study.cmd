@echo off
rem Runs Study from an unpacked archive.
setlocal
set "STUDY_ROOT=%~dp0.."
if not defined STUDY_JAVA if defined JAVA_HOME set "STUDY_JAVA=%JAVA_HOME%\bin\java"
if not defined STUDY_JAVA set "STUDY_JAVA=java"

"%STUDY_JAVA%" -version >nul 2>&1
if errorlevel 1 (
  >&2 echo study:FAULT Study needs Java 17 or later, on the PATH or at JAVA_HOME
  exit /b 1
)

"%STUDY_JAVA%" "@%STUDY_ROOT%\config\java-options.txt" "-XX:CompilerDirectivesFile=%STUDY_ROOT%\config\compiler-directives.txt" %STUDY_JAVA_OPTIONS% -cp "%STUDY_ROOT%\lib\*" dev.study.cli.Main %*
exit /b %ERRORLEVEL%
