<#-- What keeps and removes data: the protection and expiry of branches, and erasure. -->

java.time.Duration Period() : { final int count; }
{
    count = UnsignedIntLiteral()
    (
        ( <DAYS> | <DAY> ) { return java.time.Duration.ofDays(count); }
    |   ( <HOURS> | <HOUR> ) { return java.time.Duration.ofHours(count); }
    |   ( <SECONDS> | <SECOND> ) { return java.time.Duration.ofSeconds(count); }
    )
}

java.time.Duration Lifetime(At.Kind kind) : { final java.time.Duration lifetime; }
{
    <EXPIRES> <IN> lifetime = Period() { refuseForTag(kind, "EXPIRES IN"); return lifetime; }
|   { return null; }
}

Syntax Protection(At.Kind kind, Argument name) : {}
{
    <PROTECT> { refuseForTag(kind, "PROTECT"); return new Versioning.Protect(name, true); }
|   <UNPROTECT> { refuseForTag(kind, "UNPROTECT"); return new Versioning.Protect(name, false); }
}

JAVACODE void refuseForTag(At.Kind kind, String feature) {
    if (kind == At.Kind.TAG) {
        throw SqlState.NOT_SUPPORTED.error("%s is not supported for a tag, only for a branch.", feature);
    }
}

Syntax Erase() :
{
    final TableName table;
    final String alias;
    final ParsedExpression where;
    boolean dryRun = false;
}
{
    <ERASE> <FROM> table = Table() alias = TargetAlias() <WHERE> where = Value()
    [ <DRY> <RUN> { dryRun = true; } ]
    { return new Versioning.Erase(table, alias, where, dryRun); }
}
