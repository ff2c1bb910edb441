@echo off
rem Runs the anabranch.jar beside this script with a class archive, which the first use makes.
rem The archive only saves time: if it cannot be made or used, the jar runs without it.
setlocal DisableDelayedExpansion

set "_jar=%~dp0anabranch.jar"
if defined ANABRANCH_JAR for %%F in ("%ANABRANCH_JAR%") do set "_jar=%%~fF"
if not exist "%_jar%" goto no_jar

set "_java="
for %%F in (java.exe) do set "_java=%%~$PATH:F"
if defined JAVA_HOME for %%F in ("%JAVA_HOME%\bin\java.exe") do set "_java=%%~fF"
if not exist "%_java%" goto no_java
if not defined LOCALAPPDATA goto plain

rem The archive is named by the sizes and times of the jar and of Java.
for %%F in ("%_jar%") do set "_key=%%~zF-%%~tF"
for %%F in ("%_java%") do set "_key=%_key%-%%~zF-%%~tF"
set "_key=%_key:/=%"
set "_key=%_key::=%"
set "_key=%_key: =%"
set "_cache=%LOCALAPPDATA%\anabranch"
set "_archive=%_cache%\%_key%.jsa"

if not exist "%_archive%" call :make_archive <nul >nul 2>&1
if not exist "%_archive%" goto plain
for %%F in ("%_archive%") do if %%~zF==0 goto plain
"%_java%" "-XX:SharedArchiveFile=%_archive%" "-Xlog:cds*=off" -jar "%_jar%" %*
exit /b %ERRORLEVEL%

:plain
"%_java%" -jar "%_jar%" %*
exit /b %ERRORLEVEL%

rem Only one process can make a given scratch folder, and the archive appears whole, by a rename.
:make_archive
set "_scratch=%_cache%\making.%RANDOM%%RANDOM%"
mkdir "%_scratch%" || exit /b
pushd "%_scratch%" || exit /b
"%_java%" -XX:TieredStopAtLevel=1 -XX:ArchiveClassesAtExit=classes.jsa -cp "%_jar%" dev.anabranch.jdbc.startup.Rehearsal all || del /f classes.jsa
rem An empty archive says that this Java makes none, so that no later run tries again.
if not exist classes.jsa type nul >classes.jsa
if not exist "%_archive%" move /y classes.jsa "%_archive%"
popd
rmdir /s /q "%_scratch%"
exit /b

:no_jar
echo There is no "%_jar%". Put this script beside the jar, or set ANABRANCH_JAR.>&2
exit /b 1

:no_java
echo There is no java.exe. Install Java 17 or later, or set JAVA_HOME to it.>&2
exit /b 1
