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
    |   syntax = CreateType()
    |   syntax = Materialize()
    |   <UNLOGGED> ( syntax = CreateTable(false, false) | syntax = CreateSequence() )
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
        |   LOOKAHEAD({ foreignObject() != null }) syntax = ForeignObject(CREATE)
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
    syntax = DropTypes() { return syntax; }
|
    LOOKAHEAD({ foreignObject() != null }) syntax = ForeignObject(DROP) { return syntax; }
|
    (
        <TABLE> { kind = Ddl.Kind.TABLE; }
    |   <VIEW> { kind = Ddl.Kind.VIEW; }
    |   <MATERIALIZED> <VIEW> { kind = Ddl.Kind.TABLE; }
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
    [ <TABLE> ] [ LOOKAHEAD(<ONLY> Identifier()) <ONLY> ] tables = Tables() [ ( <RESTART> { restart = true; } | <CONTINUE> ) <IDENTITY> ]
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
    final List<Ddl.Like> likes = new ArrayList<Ddl.Like>();
    final TableName source;
    final TableName liked;
    final DumpDdl.Bounds bounds;
    Ddl.Transform transform;
    String location = null;
    ParsedQuery query = null;
    boolean withData = true;
    Ddl.OnCommit onCommit = Ddl.OnCommit.PRESERVE_ROWS;
}
{
    <TABLE> ifNotExists = IfNotExists() table = Table()
    [ LOOKAHEAD(2) <PARTITION> <OF> source = Table() bounds = PartitionBounds() { return new DumpDdl.AddPartition(source, table, false, bounds); } ]
    [ <LIKE> liked = Table() { likes.add(new Ddl.Like(liked, 0, Ddl.Like.ALL)); } ]
    [
        <LPAREN> AddTableElement(columns, constraints, likes)
        ( <COMMA> AddTableElement(columns, constraints, likes) )* <RPAREN>
        [ LOOKAHEAD(<AT>, { table.at() == null }) at = At() { table = new TableName(table.parts(), at); } ]
    ]
    (
        LOOKAHEAD(<PARTITION> <BY> Identifier()) <PARTITION> <BY> AddPartitionKey(properties)
    |   ( <PARTITION> | <PARTITIONED> ) <BY> <LPAREN> transform = Transform() { partition.add(transform); }
        ( <COMMA> transform = Transform() { partition.add(transform); } )* <RPAREN>
    |   <SORTED> <BY> <LPAREN> AddSortKey(order) ( <COMMA> AddSortKey(order) )* <RPAREN>
    |   ( <STORED> <AS> | <USING> ) TableFormat()
    |   <LOCATION> location = SimpleStringLiteral()
    |   <TBLPROPERTIES> AddProperties(properties)
    |   onCommit = OnCommit(temporary)
    |   <WITH> StorageParameters()
    |   <TABLESPACE> Identifier()
    |   <INHERITS> { unsupported("INHERITS"); }
    )*
    [ <AS> query = WholeQuery() withData = WithData() ]
    {
        return new Ddl.CreateTable(table, replace, ifNotExists, columns, constraints, likes, partition,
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
        if (!format.matches("(?i)iceberg|heap")) {
            throw SqlState.NOT_SUPPORTED.error(
                "The table format %s is not supported: every table is ICEBERG.", format);
        }
    }
}

void AddTableElement(List<Ddl.Column> columns, List<Ddl.Constraint> constraints, List<Ddl.Like> likes) :
{
    final Ddl.Column column;
    final Ddl.Constraint constraint;
}
{
    constraint = TableConstraint() { constraints.add(constraint); }
|   column = Column(constraints) { columns.add(column); }
|   AddLike(likes, columns.size())
}

void AddLike(List<Ddl.Like> likes, int position) :
{
    final TableName source;
    final Set<String> included = new HashSet<String>();
    boolean including;
    Set<String> parts;
    String part;
}
{
    <LIKE> source = Table()
    (
        ( <INCLUDING> { including = true; } | <EXCLUDING> { including = false; } )
        ( <ALL> { parts = Ddl.Like.ALL; } | part = Identifier() { parts = Set.of(part.toUpperCase(Locale.ROOT)); } )
        {
            if (!Ddl.Like.ALL.containsAll(parts)) {
                unsupported("LIKE with " + token.image);
            } else if (including) {
                included.addAll(parts);
            } else {
                included.removeAll(parts);
            }
        }
    )*
    { likes.add(new Ddl.Like(source, position, included)); }
}

<#-- Constraints written on the column are added to those of the table. -->
Ddl.Column Column(List<Ddl.Constraint> constraints) : { final List<String> path; final Ddl.Column column; }
{
    path = Path() column = ColumnAfterName(path, constraints) { return column; }
}

Ddl.Column ColumnAfterName(List<String> path, List<Ddl.Constraint> constraints) :
{
    final List<String> own = path.subList(path.size() - 1, path.size());
    boolean nullsDistinct;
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
    [
        LOOKAHEAD(1) <SERIAL> { identity = SequenceOptions.NONE; type = typeOf(SqlTypeName.INTEGER); }
    |   LOOKAHEAD(1) <SMALLSERIAL> { identity = SequenceOptions.NONE; type = typeOf(SqlTypeName.SMALLINT); }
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
            [ <STORED> | <VIRTUAL> ]
        |   identity = Identity()
        |   <COMMENT> comment = SimpleStringLiteral()
        |   <PRIMARY> <KEY> PlainAttributes() { constraints.add(new Ddl.PrimaryKey(name, own)); }
        |   <UNIQUE> nullsDistinct = NullsDistinct() PlainAttributes() { constraints.add(new Ddl.Unique(name, own, nullsDistinct)); }
        |   Collation()
        |   ( constraint = CheckConstraint(name) | constraint = References(name, own) )
            { constraints.add(constraint); }
        )
    )*
    { return new Ddl.Column(path, type == null ? null : new ParsedType(type), notNull, defaultValue, identity, generated, comment); }
}

<#-- Text compares by code point, which is what these do. -->
void Collation() : { final List<String> name; }
{
    <COLLATE> name = Path() {
        if (!name.get(name.size() - 1).matches("(?i)C|POSIX|default|ucs_basic|C.UTF-?8")) {
            unsupported("The collation " + name.get(name.size() - 1));
        }
    }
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
