<#-- Types. Other systems' spellings become the standard ones here. -->

<@override "DataType"/>
SqlDataTypeSpec DataType() :
{
    SqlTypeNameSpec type;
    final Span s = Span.of();
}
{
    (
        LOOKAHEAD(2) type = NestedTypeName()
    |   LOOKAHEAD(2) type = SizedFloat()
    |   LOOKAHEAD(1) type = NationalCharacter()
    |   type = TypeName() { type = TypeAliases.resolve(type); }
    )
    { s.add(type.getParserPos()); }
    (
        LOOKAHEAD(2) ( <LBRACKET> <RBRACKET> | <ARRAY> )
        { type = new SqlCollectionTypeNameSpec(type, SqlTypeName.ARRAY, getPos()); }
    )*
    { return new SqlDataTypeSpec(type, s.end(this)); }
}

<#-- All text is Unicode, so this is CHAR or VARCHAR. -->
SqlTypeNameSpec NationalCharacter() :
{
    SqlTypeName name = SqlTypeName.CHAR;
    final int length;
}
{
    <NCHAR> [ LOOKAHEAD(1) <VARYING> { name = SqlTypeName.VARCHAR; } ] length = PrecisionOpt()
    { return new SqlBasicTypeNameSpec(name, length, getPos()); }
}

<#-- The size is the least number of bits in the mantissa. -->
SqlTypeNameSpec SizedFloat() : { final int bits; }
{
    <FLOAT> <LPAREN> bits = UnsignedIntLiteral() <RPAREN>
    {
        if (bits < 1 || bits > 53) {
            unsupported("FLOAT(" + bits + "), outside 1 to 53 bits,");
        }
        return new SqlBasicTypeNameSpec(bits <= 24 ? SqlTypeName.REAL : SqlTypeName.DOUBLE, getPos());
    }
}

SqlTypeNameSpec NestedTypeName() :
{
    final SqlDataTypeSpec first;
    final SqlDataTypeSpec second;
    final List<SqlIdentifier> names = new ArrayList<SqlIdentifier>();
    final List<SqlDataTypeSpec> types = new ArrayList<SqlDataTypeSpec>();
}
{
    ( <ARRAY> | <LIST> ) ( <LT> first = DataType() <GT> | <LPAREN> first = DataType() <RPAREN> )
    { return new SqlCollectionTypeNameSpec(first.getTypeNameSpec(), SqlTypeName.ARRAY, getPos()); }
|
    <MAP>
    (
        <LT> first = DataType() <COMMA> second = DataType() <GT>
    |   <LPAREN> first = DataType() <COMMA> second = DataType() <RPAREN>
    )
    { return new SqlMapTypeNameSpec(first, second, getPos()); }
|
    ( <STRUCT> | <ROW> )
    ( <LT> AddStructFields(names, types) <GT> | <LPAREN> AddStructFields(names, types) <RPAREN> )
    { return new SqlRowTypeNameSpec(getPos(), names, types); }
}

void AddStructFields(List<SqlIdentifier> names, List<SqlDataTypeSpec> types) :
{
    final SqlIdentifier name;
    final SqlDataTypeSpec type;
}
{
    name = SimpleIdentifier() [ <COLON> ] type = DataType() { names.add(name); types.add(type); }
    [ <COMMA> AddStructFields(names, types) ]
}

SqlDataTypeSpec ColumnsEof() :
{
    final List<SqlIdentifier> names = new ArrayList<SqlIdentifier>();
    final List<SqlDataTypeSpec> types = new ArrayList<SqlDataTypeSpec>();
    SqlIdentifier name;
    SqlDataTypeSpec type;
}
{
    name = SimpleIdentifier() type = DataType() { names.add(name); types.add(type); }
    ( <COMMA> name = SimpleIdentifier() type = DataType() { names.add(name); types.add(type); } )*
    <EOF>
    { return new SqlDataTypeSpec(new SqlRowTypeNameSpec(getPos(), names, types), getPos()); }
}

JAVACODE SqlDataTypeSpec typeOf(SqlTypeName name) {
    return new SqlDataTypeSpec(new SqlBasicTypeNameSpec(name, getPos()), getPos());
}
