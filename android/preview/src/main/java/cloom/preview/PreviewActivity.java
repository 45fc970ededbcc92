package cloom.preview;

import android.Manifest;
import android.graphics.Bitmap;
import android.os.Bundle;
import android.widget.ImageView;
import androidx.activity.ComponentActivity;
import androidx.activity.result.contract.ActivityResultContracts;
import androidx.camera.core.ImageProxy;
import androidx.camera.view.LifecycleCameraController;
import androidx.camera.view.PreviewView;
import cloom.Image;
import cloom.Pipeline;
import cloom.android.Images;
import java.util.concurrent.Executors;

/** Shows the edges of what the camera sees. */
public class PreviewActivity extends ComponentActivity {
    private final Pipeline edges = new Pipeline("laplacian | cvt_color(rgb2rgba)");
    private ImageView screen;

    @Override
    protected void onCreate(Bundle state) {
        super.onCreate(state);
        // The camera runs only for a view of its own, which the edges then cover.
        PreviewView plain = new PreviewView(this);
        setContentView(plain);
        screen = new ImageView(this);
        screen.setScaleType(ImageView.ScaleType.CENTER_CROP);
        addContentView(screen, plain.getLayoutParams());

        LifecycleCameraController camera = new LifecycleCameraController(this);
        camera.setImageAnalysisAnalyzer(Executors.newSingleThreadExecutor(), this::show);
        plain.setController(camera);
        registerForActivityResult(new ActivityResultContracts.RequestPermission(), granted -> {
            if (granted) camera.bindToLifecycle(this);
        }).launch(Manifest.permission.CAMERA);
    }

    @androidx.camera.core.ExperimentalGetImage
    private void show(ImageProxy proxy) {
        try (ImageProxy frame = proxy; Image rgb = Images.fromFrame(frame.getImage());
            Image result = edges.apply(rgb)) {
            Bitmap bitmap = Bitmap.createBitmap(frame.getWidth(), frame.getHeight(), Bitmap.Config.ARGB_8888);
            Images.toBitmap(result, bitmap);
            screen.post(() -> screen.setImageBitmap(bitmap));
        }
    }
}
