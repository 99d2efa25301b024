package dev.study.adapter.internal;

import dev.study.adapter.StudyAdapter;
import java.io.File;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.List;

/**
 * The class loader for one adapter. It sees the JDK, Study's adapter API and that adapter's classpath, and nothing
 * else.
 */
final class AdapterClassLoader extends URLClassLoader {
    private static final String API = StudyAdapter.class.getPackageName();

    static {
        registerAsParallelCapable();
    }

    private final List<String> excluded;

    /** How the URL of a class in each barred entry begins. */
    private final List<String> barred = new ArrayList<>();

    /**
     * @param excluded names of classes and packages that are never loaded
     * @param barred paths of the entries that are under study
     */
    AdapterClassLoader(List<String> classpath, List<String> excluded, List<String> barred)
            throws MalformedURLException {
        super(urls(classpath), ClassLoader.getPlatformClassLoader());
        this.excluded = excluded;
        for (URL entry : urls(barred)) {
            String url = entry.toString();
            this.barred.add(url.endsWith("/") || url.endsWith(".class") ? url : "jar:" + url + "!/");
        }
    }

    private static URL[] urls(List<String> entries) throws MalformedURLException {
        URL[] urls = new URL[entries.size()];
        for (int i = 0; i < urls.length; i++) {
            urls[i] = new File(entries.get(i)).toURI().toURL();
        }
        return urls;
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        if (name.startsWith(API) && name.lastIndexOf('.') == API.length()) {
            return StudyAdapter.class.getClassLoader().loadClass(name);
        }
        for (String prefix : excluded) {
            if (name.startsWith(prefix)
                    && (name.length() == prefix.length() || ".$".indexOf(name.charAt(prefix.length())) >= 0)) {
                throw new ClassNotFoundException(name + " is barred by exclude");
            }
        }
        return super.loadClass(name, resolve);
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
        URL file = barred.isEmpty() ? null : findResource(name.replace('.', '/') + ".class");
        if (file != null && barred.stream().anyMatch(file.toString()::startsWith)) {
            throw new ClassNotFoundException(name + " is under study, so validate and grade may not load it");
        }
        return super.findClass(name);
    }
}
