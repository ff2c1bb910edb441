<#-- Sequences and identity columns. -->

Syntax CreateSequence() :
{
    final boolean ifNotExists;
    final TableName name;
    SequenceOptions options = SequenceOptions.NONE;
}
{
    <SEQUENCE> ifNotExists = IfNotExists() name = Table() ( options = SequenceOption(options) )*
    { return new Ddl.CreateSequence(name, ifNotExists, options); }
}

Syntax AlterSequence() :
{
    final boolean ifExists;
    final TableName name;
    final List<String> newName;
    SequenceOptions options = SequenceOptions.NONE;
}
{
    <SEQUENCE> ifExists = IfExists() name = Table()
    (
        <RENAME> <TO> newName = Path() { return new Ddl.Rename(Ddl.Kind.SEQUENCE, name, ifExists, newName); }
    |   ( options = SequenceOption(options) )+ { return new Ddl.AlterSequence(name, ifExists, options); }
    )
}

SequenceOptions Identity() : { SequenceOptions options; TableName name; }
{
    options = Generation(SequenceOptions.NONE) <AS> <IDENTITY>
    [ <LPAREN> ( ( <SEQUENCE> <NAME> name = Table() { options = options.named(name.simpleName()); } | options = SequenceOption(options) ) [ <COMMA> ] )+ <RPAREN> ]
    { return options; }
}

SequenceOptions Generation(SequenceOptions options) : { final long always; }
{
    <GENERATED> ( <ALWAYS> { always = 1; } | <BY> <DEFAULT_> { always = 0; } )
    { return options.with(SequenceOptions.Option.GENERATED, always); }
}

<#-- What follows SET in ALTER COLUMN. -->
SequenceOptions IdentityOption(SequenceOptions options) : {}
{
    ( options = Generation(options) | options = SequenceOption(options) ) { return options; }
}

SequenceOptions MoreIdentityOptions(SequenceOptions options) : {}
{
    ( <SET> options = IdentityOption(options) | options = Restart(options) )* { return options; }
}

SequenceOptions Restart(SequenceOptions options) : { Long value = null; }
{
    <RESTART> [ [ <WITH> ] value = WholeNumber() ] { return options.with(SequenceOptions.Option.RESTART, value); }
}

SequenceOptions SequenceOption(SequenceOptions options) :
{
    final SequenceOptions.Option option;
    Long value = null;
    final List<String> owner;
}
{
    options = Restart(options) { return options; }
|
    <OWNED> <BY> owner = Path()
    { return options.ownedBy(owner.size() == 1 && owner.get(0).equalsIgnoreCase("none") ? List.<String>of() : owner); }
|
    (
        <AS> { option = SequenceOptions.Option.AS; }
        ( <SMALLINT> { value = 16L; } | ( <INT> | <INTEGER> ) { value = 32L; } | <BIGINT> { value = 64L; } )
    |   <CYCLE> { option = SequenceOptions.Option.CYCLE; value = 1L; }
    |   <NO>
        (
            <CYCLE> { option = SequenceOptions.Option.CYCLE; value = 0L; }
        |   <MINVALUE> { option = SequenceOptions.Option.MINVALUE; }
        |   <MAXVALUE> { option = SequenceOptions.Option.MAXVALUE; }
        )
    |   (
            <START> [ <WITH> ] { option = SequenceOptions.Option.START; }
        |   <INCREMENT> [ <BY> ] { option = SequenceOptions.Option.INCREMENT; }
        |   <MINVALUE> { option = SequenceOptions.Option.MINVALUE; }
        |   <MAXVALUE> { option = SequenceOptions.Option.MAXVALUE; }
        |   <CACHE> { option = SequenceOptions.Option.CACHE; }
        )
        value = WholeNumber()
    )
    { return options.with(option, value); }
}

long WholeNumber() : { String sign = ""; }
{
    [ <MINUS> { sign = "-"; } ] <UNSIGNED_INTEGER_LITERAL> {
        try {
            return Long.parseLong(sign + token.image);
        } catch (NumberFormatException e) {
            throw SqlState.OVERFLOW.error(e, "%s is out of range for BIGINT.", sign + token.image);
        }
    }
}

SqlNode NextValue() : { final SqlIdentifier name; }
{
    <NEXT> <VALUE> <FOR> name = CompoundTableIdentifier()
    { return SqlCalls.function("nextval", SqlLiteral.createCharString(Parser.pathText(name.names), name.getParserPosition())); }
}
