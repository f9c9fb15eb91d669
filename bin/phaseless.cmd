@echo off
rem Runs Phaseless from this checkout, and builds it first if there is no jar yet.
setlocal
for %%I in ("%~dp0..") do set "ROOT=%%~fI"

if exist "%ROOT%\target\classpath.txt" if exist "%ROOT%\target\phaseless.jar" goto run
echo Building Phaseless... 1>&2
pushd "%ROOT%"
call mvn -B -q -Dmaven.test.skip=true package 1>&2
set "STATUS=%ERRORLEVEL%"
popd
if not "%STATUS%"=="0" exit /b 1

:run
set "JAVA=java"
if defined JAVA_HOME set "JAVA=%JAVA_HOME%\bin\java"
if not defined TF_CPP_MIN_LOG_LEVEL set "TF_CPP_MIN_LOG_LEVEL=2"
if not defined NVIDIA_TF32_OVERRIDE set "NVIDIA_TF32_OVERRIDE=0"
for /f "usebackq delims=" %%L in ("%ROOT%\target\classpath.txt") do set "LIBRARIES=%%L"
"%JAVA%" "@%ROOT%\config\jvm.options" "-XX:CompilerDirectivesFile=%ROOT%\config\jit.json" ^
  "-Dphaseless.root=%ROOT%" %PHASELESS_JAVA_OPTIONS% ^
  -cp "%ROOT%\target\phaseless.jar;%LIBRARIES%" org.phaseless.cli.Main %*
exit /b %ERRORLEVEL%
