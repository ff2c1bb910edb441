<#-- What PostgreSQL's dumps and migrations say beside the plain definitions. -->

JAVACODE TokenScans ahead() {
    return new TokenScans(token_source, token);
}

JAVACODE void continueAfter(Token last) {
    token = last;
    jj_ntk = -1;
}

<#-- A production, since JavaCC cannot have JAVACODE begin a choice. -->
Syntax passOver(String warning) : {}
{
    { continueAfter(ahead().last()); return new DumpDdl.NoEffect(warning); }
}

void SkipParentheses() : {}
{
    <LPAREN> skipToClosing()
}

JAVACODE void skipToClosing() {
    int depth = 1;
    do {
        final int kind = getNextToken().kind;
        depth += kind == LPAREN ? 1 : kind == RPAREN ? -1 : 0;
        if (kind == EOF) {
            throw generateParseException();
        }
    } while (depth > 0);
}

<#-- ONLY leaves out the tables that inherit, and none do. It can still be a table's name. -->
TableName OnlyTable() : { final TableName table; }
{
    [ LOOKAHEAD(<ONLY> Identifier(), { !Set.of(ADD, DROP, ALTER, RENAME, AT).contains(getToken(2).kind) }) <ONLY> ]
    table = Table() { return table; }
}

Syntax Housekeeping() : { final Syntax syntax; }
{
    <COMMENT> <ON> syntax = Comment() { return syntax; }
|   ( <GRANT> | <REVOKE> ) { return passOver(token.image.toUpperCase(Locale.ROOT) + " has no effect: there are no users, and whoever can open the warehouse can do everything."); }
|   ( <ANALYZE> | <REINDEX> ) { return passOver(null); }
}

Syntax Comment() :
{
    final TableName name;
    boolean column = false;
    String text = null;
}
{
    LOOKAHEAD(1) ( <TABLE> | <COLUMN> { column = true; } ) name = Table() <IS> ( text = SimpleStringLiteral() | <NULL> )
    {
        final int owner = name.parts().size() - 1;
        if (column && owner == 0) {
            throw SqlState.SYNTAX_ERROR.error("Write the column as table.%s.", name);
        }
        return column
            ? new DumpDdl.Comment(new TableName(name.parts().subList(0, owner), name.at()), name.simpleName(), text)
            : new DumpDdl.Comment(name, null, text);
    }
|   { return passOver("The comment is not kept: only tables and their columns have one."); }
}

<#-- The objects that PostgreSQL has and we lack. There is never one to drop, or to give an owner. -->
JAVACODE String foreignObject() {
    return ForeignObjects.named(getToken(1).image, getToken(2).image);
}

Syntax ForeignObject(int verb) : {}
{
    { return refuseForeignObject(verb); }
}

JAVACODE Syntax refuseForeignObject(int verb) {
    final String kind = foreignObject();
    for (int word = kind.split(" ").length; word > 0; word--) {
        getNextToken();
    }
    if (kind.equals("EXTENSION")) {
        return passOver("Extensions have no effect. What is built in works without one, and anything else fails where it is used.");
    } else if (kind.equals("DEFAULT PRIVILEGES")) {
        return passOver("Privileges have no effect: there are no users.");
    } else if (verb == DROP && getToken(1).kind == IF) {
        return passOver(null);
    }
    final String name = getToken(2).kind == DOT ? getToken(1).image + "." + getToken(3).image : getToken(1).image;
    return unsupported((verb == CREATE ? "CREATE " : verb == DROP ? "DROP " : "ALTER ") + kind + " " + name);
}

<#-- One table holds the rows of all partitions, so the key is only kept for their bounds. -->
void AddPartitionKey(Map<String, String> properties) : { final List<String> key; }
{
    Identifier() key = Texts() { properties.put(DumpDdl.PARTITION_KEY, String.join(", ", key)); }
}

List<String> Texts() :
{
    final List<String> texts = new ArrayList<String>();
    Fragment value;
}
{
    <LPAREN> value = StoredValue() { texts.add(value.text()); } ( <COMMA> value = StoredValue() { texts.add(value.text()); } )* <RPAREN>
    { return texts; }
}

DumpDdl.Bounds PartitionBounds() :
{
    List<String> values = List.of();
    List<String> from = List.of();
    List<String> to = List.of();
}
{
    ( <DEFAULT_> | <FOR> <VALUES> ( <IN> values = Texts() | <FROM> from = Texts() <TO> to = Texts() | <WITH> SkipParentheses() ) )
    { return new DumpDdl.Bounds(values, from, to, token.kind == DEFAULT_); }
}

<#-- Trino writes a table's layout this way too, and that must not be passed over. -->
void StorageParameters() : {}
{
    <LPAREN> StorageParameter() ( <COMMA> StorageParameter() )* <RPAREN>
}

void StorageParameter() : { final String name; }
{
    name = SettingName()
    {
        if (!name.matches("(?i)fillfactor|parallel_workers|oids|(log_)?autovacuum_.*|vacuum_.*|toast.*")) {
            throw SqlState.NOT_SUPPORTED.error("The table option %s is not supported. Use PARTITION BY, SORTED BY or TBLPROPERTIES.", name);
        }
    }
    [ <EQ> AddSettingValue(new ArrayList<String>()) ]
}

Syntax Materialize() : { final Syntax view; final boolean withData; }
{
    <MATERIALIZED> view = CreateView(false, false) withData = WithData()
    { return new DumpDdl.Materialize((Ddl.CreateView) view, withData); }
}

Syntax RefreshView() : { final TableName view; final boolean withData; }
{
    <REFRESH> <MATERIALIZED> <VIEW> [ LOOKAHEAD(1) <CONCURRENTLY> ] view = Table() withData = WithData()
    { return new DumpDdl.Refresh(view, withData); }
}

boolean WithData() : { boolean withData = true; }
{
    [ <WITH> [ <NO> { withData = false; } ] <DATA> ] { return withData; }
}

<#-- The INTO clause is read first, and then cut out of the query. -->
Syntax SelectInto() :
{
    final Token start = token;
    final Token before = ahead().beforeInto();
    Ddl.OnCommit temporary = null;
    final TableName table;
    final ParsedQuery query;
}
{
    { continueAfter(before); }
    <INTO> [ LOOKAHEAD(( <TEMP> | <TEMPORARY> | <UNLOGGED> ) ( <TABLE> | Identifier() )) ( ( <TEMP> | <TEMPORARY> ) { temporary = Ddl.OnCommit.PRESERVE_ROWS; } | <UNLOGGED> ) ]
    [ <TABLE> ] table = Table()
    { before.next = getToken(1); continueAfter(start); }
    query = WholeQuery()
    { return Ddl.CreateTable.as(table, false, List.<String>of(), Map.<String, String>of(), query, true, temporary); }
}
