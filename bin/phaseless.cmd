@echo off
rem Runs Phaseless from an unpacked archive, or from a checkout, which it builds if there is no jar yet.
setlocal
for %%I in ("%~dp0..") do set "ROOT=%%~fI"
set "JAVA=java"
if defined JAVA_HOME set "JAVA=%JAVA_HOME%\bin\java"
if not exist "%ROOT%\lib\phaseless" goto checkout

set "CONFIG=%ROOT%\lib\phaseless"
set "CLASSES=%CONFIG%\jars\*"
set "ROOT="
if exist "%CONFIG%\runtime\bin\java.exe" if not defined SPARK_HOME set "JAVA=%CONFIG%\runtime\bin\java"
goto run

:checkout
set "CONFIG=%ROOT%\config"
if exist "%ROOT%\target\classpath.txt" if exist "%ROOT%\target\phaseless.jar" goto built
echo Building Phaseless... 1>&2
pushd "%ROOT%"
call mvn -B -q -Dmaven.test.skip=true package 1>&2
set "STATUS=%ERRORLEVEL%"
popd
if not "%STATUS%"=="0" exit /b 1
:built
for /f "usebackq delims=" %%L in ("%ROOT%\target\classpath.txt") do set "CLASSES=%ROOT%\target\phaseless.jar;%%L"

:run
if defined SPARK_HOME set "CLASSES=%CLASSES%;%SPARK_HOME%\jars\*"
if not defined TF_CPP_MIN_LOG_LEVEL set "TF_CPP_MIN_LOG_LEVEL=2"
if not defined NVIDIA_TF32_OVERRIDE set "NVIDIA_TF32_OVERRIDE=0"
"%JAVA%" "@%CONFIG%\jvm.options" "-XX:CompilerDirectivesFile=%CONFIG%\jit.json" ^
  "-Dphaseless.root=%ROOT%" %PHASELESS_JAVA_OPTIONS% ^
  -cp "%CLASSES%" org.phaseless.cli.Main %*
exit /b %ERRORLEVEL%
