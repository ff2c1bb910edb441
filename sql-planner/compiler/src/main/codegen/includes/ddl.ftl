<#-- The statements that define tables, views, schemas, indexes and checks. -->

Syntax Create() :
{
    boolean replace = false;
    final Syntax syntax;
}
{
    (
        syntax = CreateRef()
    |   syntax = CreateSchema()
    |   syntax = CreateIndex()
    |   syntax = CreateSequence()
    |   [ <OR> <REPLACE> { replace = true; } ]
        (
            syntax = CreateTable(replace, false)
        |   syntax = CreateView(replace, false)
        |   [ <GLOBAL> | <LOCAL> ] ( <TEMP> | <TEMPORARY> )
            (
                syntax = CreateTable(replace, true)
            |   syntax = CreateView(replace, true)
            |   <SEQUENCE> { syntax = unsupported("A temporary sequence"); }
            )
        |   syntax = CreateCheck(replace)
        |   syntax = CreatePipe(replace)
        |   ( <MATERIALIZED> | <FUNCTION> | <TRIGGER> )
            { syntax = unsupported("CREATE " + token.image.toUpperCase(Locale.ROOT)); }
        )
    )
    { return syntax; }
}

Syntax Drop() :
{
    final Syntax syntax;
    final Ddl.Kind kind;
    final boolean ifExists;
    final List<TableName> names;
    final boolean cascade;
}
{
    syntax = DropRef() { return syntax; }
|
    syntax = DropPipe() { return syntax; }
|
    (
        <TABLE> { kind = Ddl.Kind.TABLE; }
    |   <VIEW> { kind = Ddl.Kind.VIEW; }
    |   <SCHEMA> { kind = Ddl.Kind.SCHEMA; }
    |   <INDEX> [ LOOKAHEAD(1) <CONCURRENTLY> ] { kind = Ddl.Kind.INDEX; }
    |   <SEQUENCE> { kind = Ddl.Kind.SEQUENCE; }
    |   <CHECK> { kind = Ddl.Kind.CHECK; }
    )
    ifExists = IfExists() names = Tables() cascade = Cascade()
    { return new Ddl.Drop(kind, names, ifExists, cascade); }
}

boolean Cascade() : {}
{
    <CASCADE> { return true; } | [ <RESTRICT> ] { return false; }
}

Syntax Truncate() :
{
    final List<TableName> tables;
    boolean restart = false;
    final boolean cascade;
}
{
    [ <TABLE> ] tables = Tables() [ ( <RESTART> { restart = true; } | <CONTINUE> ) <IDENTITY> ]
    cascade = Cascade()
    { return new Ddl.Truncate(tables, restart, cascade); }
}

Syntax CreateSchema() :
{
    final boolean ifNotExists;
    final TableName name;
}
{
    <SCHEMA> ifNotExists = IfNotExists() name = Table()
    { return new Ddl.CreateSchema(name, ifNotExists); }
}

Syntax CreateView(boolean replace, boolean temporary) :
{
    final boolean ifNotExists;
    final TableName name;
    List<String> columns = Collections.emptyList();
    final String query;
}
{
    <VIEW> ifNotExists = IfNotExists() name = Table() [ columns = ColumnNames() ]
    <AS> query = StoredQuery()
    { return new Ddl.CreateView(name, replace, ifNotExists, columns, query, temporary); }
}

Syntax CreateCheck(boolean replace) :
{
    final TableName name;
    final String query;
}
{
    <CHECK> name = Table() <AS> query = StoredQuery()
    { return new Ddl.CreateCheck(name, replace, query); }
}

Syntax CreateIndex() :
{
    boolean unique = false;
    final boolean ifNotExists;
    String name = null;
    final TableName table;
    final List<String> columns = new ArrayList<String>();
}
{
    [ <UNIQUE> { unique = true; } ] <INDEX> [ LOOKAHEAD(1) <CONCURRENTLY> ]
    ifNotExists = IfNotExists() [ name = Identifier() ]
    <ON> table = Table() [ <USING> Identifier() ]
    <LPAREN> AddIndexColumn(columns) ( <COMMA> AddIndexColumn(columns) )* <RPAREN>
    [ <WHERE> { unsupported("An index with WHERE"); } ]
    { return new Ddl.CreateIndex(name, table, unique, ifNotExists, columns); }
}

void AddIndexColumn(List<String> columns) : { final String name; }
{
    name = Identifier() { columns.add(name); }
    [ <LPAREN> { unsupported("An index on an expression"); } ]
    [ <ASC> | <DESC> ] [ <NULLS> ( <FIRST> | <LAST> ) ]
}

String StoredQuery() :
{
    final Token first = getToken(1);
    final int parameters = nDynamicParams;
}
{
    WholeQuery() { return storedText(first, parameters); }
}

Fragment StoredValue() :
{
    final Token first = getToken(1);
    final int parameters = nDynamicParams;
    final ParsedExpression value;
}
{
    value = Value() { return new Fragment(value, storedText(first, parameters)); }
}

JAVACODE String storedText(Token first, int parametersBefore) {
    if (nDynamicParams != parametersBefore) {
        throw SqlState.INVALID_DEFINITION.error(
            "A view, check or default is stored as text, so it cannot hold a ? parameter.");
    }
    return source.between(first, token);
}

Syntax CreateTable(boolean replace, boolean temporary) :
{
    final boolean ifNotExists;
    TableName table;
    final At at;
    final List<Ddl.Column> columns = new ArrayList<Ddl.Column>();
    final List<Ddl.Constraint> constraints = new ArrayList<Ddl.Constraint>();
    final List<Ddl.Transform> partition = new ArrayList<Ddl.Transform>();
    final List<Ddl.SortKey> order = new ArrayList<Ddl.SortKey>();
    final Map<String, String> properties = new LinkedHashMap<String, String>();
    Ddl.Transform transform;
    String location = null;
    ParsedQuery query = null;
    boolean withData = true;
    Ddl.OnCommit onCommit = Ddl.OnCommit.PRESERVE_ROWS;
}
{
    <TABLE> ifNotExists = IfNotExists() table = Table()
    [
        <LPAREN> AddTableElement(columns, constraints)
        ( <COMMA> AddTableElement(columns, constraints) )* <RPAREN>
        [ LOOKAHEAD(<AT>, { table.at() == null }) at = At() { table = new TableName(table.parts(), at); } ]
    ]
    (
        ( <PARTITION> | <PARTITIONED> ) <BY> <LPAREN> transform = Transform() { partition.add(transform); }
        ( <COMMA> transform = Transform() { partition.add(transform); } )* <RPAREN>
    |   <SORTED> <BY> <LPAREN> AddSortKey(order) ( <COMMA> AddSortKey(order) )* <RPAREN>
    |   ( <STORED> <AS> | <USING> ) TableFormat()
    |   <LOCATION> location = SimpleStringLiteral()
    |   <TBLPROPERTIES> AddProperties(properties)
    |   onCommit = OnCommit(temporary)
    )*
    [ <AS> query = WholeQuery() [ <WITH> [ <NO> { withData = false; } ] <DATA> ] ]
    {
        return new Ddl.CreateTable(table, replace, ifNotExists, columns, constraints, partition,
            order, location, properties, query, withData, temporary ? onCommit : null);
    }
}

Ddl.OnCommit OnCommit(boolean temporary) : {}
{
    <ON> <COMMIT> {
        if (!temporary) {
            throw SqlState.INVALID_DEFINITION.error("ON COMMIT is only for a TEMPORARY table.");
        }
    }
    (
        <PRESERVE> <ROWS> { return Ddl.OnCommit.PRESERVE_ROWS; }
    |   <DELETE> <ROWS> { return Ddl.OnCommit.DELETE_ROWS; }
    |   <DROP> { return Ddl.OnCommit.DROP; }
    )
}

void TableFormat() : { final String format; }
{
    format = Identifier() {
        if (!format.equalsIgnoreCase("iceberg")) {
            throw SqlState.NOT_SUPPORTED.error(
                "The table format %s is not supported: every table is ICEBERG.", format);
        }
    }
}

void AddTableElement(List<Ddl.Column> columns, List<Ddl.Constraint> constraints) :
{
    final Ddl.Column column;
    final Ddl.Constraint constraint;
}
{
    constraint = TableConstraint() { constraints.add(constraint); }
|   column = Column(constraints) { columns.add(column); }
|   <LIKE> { unsupported("CREATE TABLE (LIKE ...)"); }
}

<#-- Constraints written on the column are added to those of the table. -->
Ddl.Column Column(List<Ddl.Constraint> constraints) :
{
    final List<String> path;
    List<String> own;
    SqlDataTypeSpec type = null;
    boolean notNull = false;
    SequenceOptions identity = null;
    Fragment generated = null;
    Fragment defaultValue = null;
    String comment = null;
    String name;
    Ddl.Constraint constraint;
}
{
    path = Path() { own = path.subList(path.size() - 1, path.size()); }
    [
        LOOKAHEAD(1) ( <SERIAL> | <SMALLSERIAL> ) { identity = SequenceOptions.NONE; type = typeOf(SqlTypeName.INTEGER); }
    |   LOOKAHEAD(1) <BIGSERIAL> { identity = SequenceOptions.NONE; type = typeOf(SqlTypeName.BIGINT); }
    |   type = DataType()
    ]
    (
        { name = null; }
        [ <CONSTRAINT> name = Identifier() ]
        (
            <NOT> <NULL> { notNull = true; }
        |   <NULL>
        |   <DEFAULT_> defaultValue = StoredValue()
        |   LOOKAHEAD(4) <GENERATED> <ALWAYS> <AS> <LPAREN> generated = StoredValue() <RPAREN>
            ( <STORED> | [ <VIRTUAL> ] { unsupported("A generated column without STORED"); } )
        |   identity = Identity()
        |   <COMMENT> comment = SimpleStringLiteral()
        |   <PRIMARY> <KEY> PlainAttributes() { constraints.add(new Ddl.PrimaryKey(name, own)); }
        |   <UNIQUE> PlainAttributes() { constraints.add(new Ddl.Unique(name, own)); }
        |   ( constraint = CheckConstraint(name) | constraint = References(name, own) )
            { constraints.add(constraint); }
        )
    )*
    { return new Ddl.Column(path, type == null ? null : new ParsedType(type), notNull, defaultValue, identity, generated, comment); }
}

Ddl.Transform Transform() :
{
    final String function;
    final List<String> column;
    int width = 0;
}
{
    LOOKAHEAD(2) function = Identifier() <LPAREN>
    (
        width = UnsignedIntLiteral() <COMMA> column = Path()
    |   column = Path() [ <COMMA> width = UnsignedIntLiteral() ]
    )
    <RPAREN> { return new Ddl.Transform(function, width, column); }
|
    column = Path() { return new Ddl.Transform("identity", 0, column); }
}

void AddSortKey(List<Ddl.SortKey> order) :
{
    final Ddl.Transform transform;
    boolean descending = false;
    boolean nullsFirst;
}
{
    transform = Transform() [ <ASC> | <DESC> { descending = true; } ] { nullsFirst = descending; }
    [ <NULLS> ( <FIRST> { nullsFirst = true; } | <LAST> { nullsFirst = false; } ) ]
    { order.add(new Ddl.SortKey(transform, descending, nullsFirst)); }
}

void AddProperties(Map<String, String> properties) : {}
{
    <LPAREN> AddProperty(properties) ( <COMMA> AddProperty(properties) )* <RPAREN>
}

void AddProperty(Map<String, String> properties) :
{
    final String key;
    final String value;
}
{
    key = SimpleStringLiteral() <EQ>
    (
        value = SimpleStringLiteral()
    |   ( <UNSIGNED_INTEGER_LITERAL> | <TRUE> | <FALSE> ) { value = token.image.toLowerCase(Locale.ROOT); }
    )
    { properties.put(key, value); }
}
