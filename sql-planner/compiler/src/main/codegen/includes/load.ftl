<#-- COPY INTO, SYNC and pipes. -->

Syntax Copy() :
{
    final Map<String, List<String>> options = new LinkedHashMap<String, List<String>>();
    final Map<String, List<String>> format = new LinkedHashMap<String, List<String>>();
    List<String> columns = Collections.emptyList();
    final TableName table;
    final Argument location;
    final List<String> topic;
    final ParsedQuery query;
}
{
    <COPY> <INTO>
    (
        location = TextArgument() <FROM> <LPAREN> query = WholeQuery() <RPAREN>
        CopyOptions(options, format) [ <PARTITION> <BY> columns = ColumnNames() CopyOptions(options, format) ]
        { return new Loading.Export(location, query, columns, new Options(options), new Options(format)); }
    |
        table = Table() [ columns = ColumnNames() ] <FROM>
        (
            location = TextArgument() CopyOptions(options, format)
            { return new Loading.CopyFiles(table, columns, location, new Options(options), new Options(format)); }
        |
            topic = Path() CopyOptions(options, format)
            { return new Loading.CopyTopic(table, columns, topic, new Options(options), new Options(format)); }
        )
    )
}

void CopyOptions(Map<String, List<String>> options, Map<String, List<String>> format) : {}
{
    (
        <FILE_FORMAT> <EQ> <LPAREN>
        ( LOOKAHEAD({ getToken(2).kind == EQ }) LoadOption(format) [ <COMMA> ] )*
        <RPAREN>
    |
        LOOKAHEAD({ getToken(2).kind == EQ }) LoadOption(options)
    )*
}

<#-- Options are checked by name where they are used, so that none of them is a keyword. -->
void LoadOption(Map<String, List<String>> options) :
{
    final List<String> values = new ArrayList<String>();
    final String name;
}
{
    ( <PATTERN> | <ENCODING> | <ESCAPE> | Identifier() ) { name = token.image.toUpperCase(Locale.ROOT); } <EQ>
    ( <LPAREN> LoadOptionValue(values) ( <COMMA> LoadOptionValue(values) )* <RPAREN> | LoadOptionValue(values) )
    {
        if (options.put(name, values) != null) {
            throw SqlState.SYNTAX_ERROR.error("The option %s is given twice.", name);
        }
    }
}

void LoadOptionValue(List<String> values) : { final String text; }
{
    text = SimpleStringLiteral() { values.add(text); }
|   ( <TRUE> | <FALSE> | <NONE> | <UNSIGNED_INTEGER_LITERAL> | Identifier() ) { values.add(token.image); }
}

Syntax Sync() :
{
    final boolean wholeSchema;
    final TableName target;
    final List<String> source;
    final Loading.Mode mode;
    String cursor = null;
    boolean cdc = false;
    boolean reset = false;
    List<String> definitionsExcept = null;
    List<String> name;
}
{
    <SYNC> ( <TABLE> { wholeSchema = false; } | <SCHEMA> { wholeSchema = true; } ) target = Table()
    <FROM> source = Path() <MODE>
    (
        <FULL>
        ( <OVERWRITE> { mode = Loading.Mode.FULL_OVERWRITE; } | <APPEND> { mode = Loading.Mode.FULL_APPEND; } )
    |
        <INCREMENTAL>
        ( <APPEND> { mode = Loading.Mode.INCREMENTAL_APPEND; } | <DEDUPED> { mode = Loading.Mode.INCREMENTAL_DEDUPED; } )
    )
    [ <CURSOR> cursor = Identifier() | <CDC> { cdc = true; } ]
    [ <RESET> { reset = true; } ]
    [ LOOKAHEAD(<WITH>, { wholeSchema }) <WITH> <DEFINITIONS> { definitionsExcept = new ArrayList<String>(); }
        [ <EXCEPT> <LPAREN> name = Path() { definitionsExcept.add(String.join(".", name)); }
            ( <COMMA> name = Path() { definitionsExcept.add(String.join(".", name)); } )* <RPAREN> ] ]
    { return new Loading.Sync(wholeSchema, target, source, mode, cursor, cdc, reset, definitionsExcept); }
}

Syntax CreatePipe(boolean replace) :
{
    final boolean ifNotExists;
    final TableName name;
    final String sql;
}
{
    <PIPE> ifNotExists = IfNotExists() name = Table() <AS>
    ( <LPAREN> sql = StoredLoad() <RPAREN> | sql = StoredLoad() )
    { return new Loading.CreatePipe(name, replace, ifNotExists, sql); }
}

String StoredLoad() :
{
    final Token first = getToken(1);
    final int parameters = nDynamicParams;
}
{
    ( Copy() | Sync() )
    {
        if (nDynamicParams != parameters) {
            throw SqlState.INVALID_DEFINITION.error(
                "A pipe is stored as text, so it cannot hold a ? parameter.");
        }
        return source.between(first, token);
    }
}

Syntax RefreshPipe() : { final TableName name; }
{
    <REFRESH> <PIPE> name = Table() { return new Loading.RefreshPipe(name); }
}

Syntax DropPipe() :
{
    final boolean ifExists;
    final TableName name;
}
{
    <PIPE> ifExists = IfExists() name = Table() { return new Loading.DropPipe(name, ifExists); }
}

Syntax ShowPipes() : { At at = null; }
{
    <PIPES> [ at = At() ] { return new Loading.ShowPipes(at); }
}
