// java Recorder.java MEGABYTES FILE: a flight recording of about that size, for the benchmark. The program is
// javac, whose stacks are deep and varied, and every small buffer of allocation is an event.
import java.nio.file.Files;
import java.nio.file.Path;
import javax.tools.ToolProvider;
import jdk.jfr.Configuration;
import jdk.jfr.Recording;

class Recorder {
    public static void main(String[] words) throws Exception {
        Path directory = Files.createTempDirectory("recorder"), source = directory.resolve("Work.java");
        StringBuilder text = new StringBuilder("import java.util.*; import java.util.stream.*; class Work {");
        for (int i = 0; i < 60; i++)
            text.append("Object f" + i + "(List<String> l) { return l.stream().map(s -> s + " + i
                + ").collect(Collectors.groupingBy(String::length)); }");
        Files.writeString(source, text + "}");
        try (Recording recording = new Recording(Configuration.getConfiguration("profile"))) {
            recording.enable("jdk.ObjectAllocationInNewTLAB");
            recording.disable("jdk.ObjectAllocationSample");
            recording.start();
            while (recording.getSize() < Long.parseLong(words[0]) * 1000000)
                ToolProvider.getSystemJavaCompiler().run(null, null, null, source.toString());
            recording.dump(Path.of(words[1]));
        }
        Files.delete(source);
        Files.delete(directory.resolve("Work.class"));
        Files.delete(directory);
    }
}
