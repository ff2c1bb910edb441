<#-- Tokens, and what the parser's class holds. -->

<@edit name="fields of the parser" from=r"^public class Grammar extends SqlAbstractParserImpl\s*\{">
@SuppressWarnings({"rawtypes", "unchecked", "deprecation"})
public class Grammar extends SqlAbstractParserImpl {
    SourceText source;

    /** The present statement's IN clause. */
    private String catalog;
</@edit>

<#-- Backticks quote as double quotes do. -->
<@edit name="backticks as quotes" from=r"^<BTID> +TOKEN"><DQID, BTID> TOKEN</@edit>

<#-- Names may be in any script. -->
<@edit name="letters of every script" from=r'"\\uf900"-"\\ufaff"'>"\\u2c00"-"\\u2dff", "\\u3005"-"\\u3007", "\\u3190"-"\\ufdff", "\\ufe70"-"\\ufefe", "\\uff10"-"\\uffdc"</@edit>

<#-- Two slashes start no comment, and a hint is a comment like any other. -->
<@edit name="no // comments" from=r'\("//"\|"--"\)'>"--"</@edit>
<@edit name="hints as comments" from=r'HINT_BEG: "/\*\+"'>HINT_BEG: "\\u0000"</@edit>

<#-- All text is UTF-8, whatever character set a literal such as N'text' names. -->
<@edit name="no character sets" from=r"charSet = SqlParserUtil.getCharacterSet\(token.image\);"></@edit>

<DQID> SKIP :
{
    "\u00a0" | "\ufeff" | "\u3000"
}

<DQID> TOKEN :
{
    < DOUBLE_COLON: "::" >
|   < TILDE: "~" >
|   < NOT_TILDE: "!~" >
|   < OTHER_OPERATOR: "#>>" | "#>" | "#" | "@>" | "<" "@" | "&&" | "~~" | "~~*" | "!~~" | "!~~*" | "^@" >
}
