<#-- Transactions, locks and settings. -->

Syntax TransactionControl() :
{
    final Control.Modes modes;
    Argument message = null;
    final String name;
}
{
    ( <BEGIN> [ <TRANSACTION> | <WORK> ] | <START> <TRANSACTION> )
    modes = TransactionModes() { return new Control.Begin(modes); }
|
    <COMMIT> [ <TRANSACTION> | <WORK> ] [ <MESSAGE> message = TextArgument() ]
    { return new Control.Commit(message); }
|
    <ROLLBACK> [ <TRANSACTION> | <WORK> ]
    [ <TO> name = SavepointName() { return new Control.RollbackTo(name); } ]
    { return new Control.Rollback(); }
|
    <SAVEPOINT> name = Identifier() { return new Control.Savepoint(name); }
|
    <RELEASE> name = SavepointName() { return new Control.Release(name); }
}

String SavepointName() : { final String name; }
{
    [ LOOKAHEAD(<SAVEPOINT> Identifier()) <SAVEPOINT> ] name = Identifier() { return name; }
}

Control.Modes TransactionModes() :
{
    Isolation isolation = null;
    Boolean readOnly = null;
}
{
    (
        (
            isolation = IsolationLevel()
        |   <READ> ( <WRITE> { readOnly = false; } | <ONLY> { readOnly = true; } )
        |   [ <NOT> ] <DEFERRABLE>
        )
        [ <COMMA> ]
    )*
    { return new Control.Modes(isolation, readOnly); }
}

Isolation IsolationLevel() : {}
{
    <ISOLATION> <LEVEL>
    (
        <SERIALIZABLE> { return Isolation.SERIALIZABLE; }
    |   ( <SNAPSHOT> | <REPEATABLE> <READ> ) { return Isolation.SNAPSHOT; }
    |   <READ> ( <COMMITTED> | <UNCOMMITTED> ) { return Isolation.READ_COMMITTED; }
    )
}

Syntax LockTable() :
{
    final List<TableName> tables;
    LockMode mode = LockMode.ACCESS_EXCLUSIVE;
    Locking.Wait waiting = Locking.Wait.WAIT;
}
{
    [ <TABLE> ] tables = Tables() [ <IN> mode = TableLockMode() <MODE> ] [ <NOWAIT> { waiting = Locking.Wait.NOWAIT; } ]
    { return new Syntax.Lock(tables, mode, waiting); }
}

LockMode TableLockMode() : {}
{
    <ACCESS> ( <SHARE> { return LockMode.ACCESS_SHARE; } | <EXCLUSIVE> { return LockMode.ACCESS_EXCLUSIVE; } )
|   <ROW> ( <SHARE> { return LockMode.ROW_SHARE; } | <EXCLUSIVE> { return LockMode.ROW_EXCLUSIVE; } )
|   <SHARE>
    (
        <UPDATE> <EXCLUSIVE> { return LockMode.SHARE_UPDATE_EXCLUSIVE; }
    |   <ROW> <EXCLUSIVE> { return LockMode.SHARE_ROW_EXCLUSIVE; }
    |   { return LockMode.SHARE; }
    )
|   <EXCLUSIVE> { return LockMode.EXCLUSIVE; }
}

void AddLocking(List<Locking> locks) :
{
    final LockMode mode;
    final List<String> tables = new ArrayList<String>();
    String table;
    Locking.Wait waiting = Locking.Wait.WAIT;
}
{
    <FOR>
    (
        <READ> <ONLY> { return; }
    |   <UPDATE> { mode = LockMode.FOR_UPDATE; }
    |   <NO> <KEY> <UPDATE> { mode = LockMode.FOR_NO_KEY_UPDATE; }
    |   <SHARE> { mode = LockMode.FOR_SHARE; }
    |   <KEY> <SHARE> { mode = LockMode.FOR_KEY_SHARE; }
    )
    [ <OF> table = Identifier() { tables.add(table); } ( <COMMA> table = Identifier() { tables.add(table); } )* ]
    [ <NOWAIT> { waiting = Locking.Wait.NOWAIT; } | <SKIP_> <LOCKED> { waiting = Locking.Wait.SKIP_LOCKED; } ]
    { locks.add(new Locking(mode, tables, waiting)); }
}

Syntax SetStatement() :
{
    final Syntax syntax;
    final Control.Modes modes;
    boolean local = false;
}
{
    LOOKAHEAD(2) <SESSION> <CHARACTERISTICS> <AS> <TRANSACTION> modes = TransactionModes()
    { return new Configuration.SetTransaction(modes, true); }
|
    [ LOOKAHEAD(1) ( <SESSION> | <LOCAL> { local = true; } ) ]
    (
        LOOKAHEAD(1) <TRANSACTION> modes = TransactionModes() { syntax = new Configuration.SetTransaction(modes, false); }
    |   LOOKAHEAD(1) <CONSTRAINTS> syntax = SetConstraints()
    |   LOOKAHEAD(1) ( <ROLE> | <AUTHORIZATION> ) { syntax = unsupported("SET " + token.image.toUpperCase(Locale.ROOT)); }
    |   syntax = Assign(local)
    )
    { return syntax; }
}

Syntax SetConstraints() :
{
    final List<List<String>> names = new ArrayList<List<String>>();
    List<String> name;
}
{
    ( <ALL> | name = Path() { names.add(name); } ( <COMMA> name = Path() { names.add(name); } )* )
    (
        <DEFERRED> { return new Configuration.SetConstraints(names, true); }
    |   <IMMEDIATE> { return new Configuration.SetConstraints(names, false); }
    )
}

Syntax Assign(boolean local) :
{
    final String name;
    final List<String> values = new ArrayList<String>();
}
{
    (
        LOOKAHEAD(2) <TIME> <ZONE> { name = "TimeZone"; }
        (
            LOOKAHEAD(1) ( <LOCAL> | <DEFAULT_> )
        |   <INTERVAL> AddSettingValue(values) <HOUR> <TO> <MINUTE>
        |   AddSettingValue(values)
        )
    |   LOOKAHEAD(2) <SCHEMA> <QUOTED_STRING> { name = "schema"; values.add(SqlParserUtil.parseString(token.image)); }
    |   name = SettingName() ( <TO> | <EQ> )
        ( <DEFAULT_> | AddSettingValue(values) ( <COMMA> AddSettingValue(values) )* )
    )
    { return new Configuration.Assign(name, values, local); }
}

void AddSettingValue(List<String> values) : { String value = ""; }
{
    (
        value = SimpleStringLiteral()
    |   value = Identifier()
    |   ( <ON> | <TRUE> | <FALSE> ) { value = token.image; }
    |   [ ( <MINUS> | <PLUS> ) { value = token.image; } ]
        ( <UNSIGNED_INTEGER_LITERAL> | <DECIMAL_NUMERIC_LITERAL> ) { value += token.image; }
    )
    { values.add(value); }
}

String SettingName() : { final List<String> path; }
{
    LOOKAHEAD(2) <TIME> <ZONE> { return "TimeZone"; }
|   LOOKAHEAD(2) <TRANSACTION> <ISOLATION> <LEVEL> { return "transaction_isolation"; }
|   <USER> { return "user"; }
|   path = Path() { return String.join(".", path); }
}

Syntax Reset() : { final String name; }
{
    <ALL> { return new Configuration.ResetAll(); }
|   name = SettingName() { return new Configuration.Assign(name, List.<String>of(), false); }
}

Syntax ShowSetting() : { String name = null; }
{
    ( <ALL> | name = SettingName() ) { return new Configuration.ShowSetting(name); }
}
