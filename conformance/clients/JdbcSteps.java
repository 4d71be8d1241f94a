import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.*;
import java.util.*;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/**
 * Runs steps on one JDBC connection, and prints a line of JSON for each.
 * The arguments are a URL and a file with a step on each line: kind, SQL and the kind's arguments, between tabs.
 */
public class JdbcSteps {
    private final Connection connection;
    private final Map<String, PreparedStatement> prepared = new HashMap<>();

    JdbcSteps(Connection connection) {
        this.connection = connection;
    }

    public static void main(String[] args) throws Exception {
        try (Connection connection = DriverManager.getConnection(args[0], "tester", null)) {
            JdbcSteps steps = new JdbcSteps(connection);
            for (String line : Files.readAllLines(Path.of(args[1]))) {
                List<String> fields = List.of(line.split("\t"));
                try {
                    System.out.println(steps.run(fields.get(0), fields.get(1), fields.subList(2, fields.size())));
                } catch (SQLException e) {
                    String message = e.getCause() == null ? e.getMessage() : e.getMessage() + ": " + e.getCause();
                    System.out.printf("{\"error\":%s,\"sqlState\":%s}%n", json(message), json(e.getSQLState()));
                }
            }
        }
    }

    private String run(String kind, String sql, List<String> arguments) throws Exception {
        if (kind.equals("prepared")) return runPrepared(sql, arguments);
        try (Statement statement = connection.createStatement()) {
            if (kind.equals("cancelled")) cancelLater(statement, Long.parseLong(arguments.get(0)));
            if (kind.equals("fetched")) {
                // pgjdbc fetches in portions only inside a transaction.
                connection.setAutoCommit(false);
                statement.setFetchSize(Integer.parseInt(arguments.get(0)));
            }
            return read(statement.executeQuery(sql));
        } finally {
            if (!connection.getAutoCommit()) connection.setAutoCommit(true);
        }
    }

    private String runPrepared(String sql, List<String> parameters) throws Exception {
        if (!prepared.containsKey(sql)) prepared.put(sql, connection.prepareStatement(sql));
        PreparedStatement statement = prepared.get(sql);
        for (int i = 0; i < parameters.size(); i++) statement.setObject(i + 1, parameter(parameters.get(i)));
        return read(statement.executeQuery());
    }

    private static Object parameter(String typeAndValue) {
        String[] parts = typeAndValue.split(":", 2);
        return switch (parts[0]) {
            case "int" -> Integer.valueOf(parts[1]);
            case "long" -> Long.valueOf(parts[1]);
            case "double" -> Double.valueOf(parts[1]);
            case "decimal" -> new BigDecimal(parts[1]);
            case "boolean" -> Boolean.valueOf(parts[1]);
            case "date" -> java.sql.Date.valueOf(parts[1]);
            case "string" -> parts[1];
            default -> throw new IllegalArgumentException(typeAndValue);
        };
    }

    private static void cancelLater(Statement statement, long milliseconds) {
        CompletableFuture.delayedExecutor(milliseconds, TimeUnit.MILLISECONDS).execute(() -> {
            try {
                statement.cancel();
            } catch (SQLException e) {
                e.printStackTrace();
            }
        });
    }

    private static String read(ResultSet results) throws Exception {
        try (results) {
            ResultSetMetaData columns = results.getMetaData();
            List<String> types = new ArrayList<>();
            for (int i = 1; i <= columns.getColumnCount(); i++) types.add(json(JDBCType.valueOf(columns.getColumnType(i))));
            List<List<String>> rows = new ArrayList<>();
            while (results.next()) {
                List<String> row = new ArrayList<>();
                for (int i = 1; i <= types.size(); i++) row.add(json(results.getObject(i)));
                rows.add(row);
            }
            return "{\"types\":%s,\"binary\":%s,\"rows\":%s}".formatted(types, isBinary(columns), rows);
        }
    }

    /** Whether pgjdbc got the first column in binary. By reflection, as only one driver is on the class path. */
    private static boolean isBinary(ResultSetMetaData columns) throws ReflectiveOperationException {
        if (!columns.getClass().getName().startsWith("org.postgresql.")) return false;
        return columns.getClass().getMethod("getFormat", int.class).invoke(columns, 1).equals(1);
    }

    /** A JSON string of the value's text, with booleans as psql shows them. */
    private static String json(Object value) {
        if (value == null) return "null";
        String text = value instanceof Boolean truth ? (truth ? "t" : "f") : value.toString();
        StringBuilder quoted = new StringBuilder("\"");
        for (char c : text.toCharArray()) {
            if (c < ' ' || c > '~' || c == '"' || c == '\\') quoted.append("\\u%04x".formatted((int) c));
            else quoted.append(c);
        }
        return quoted.append('"').toString();
    }
}
